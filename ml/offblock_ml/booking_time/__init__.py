"""Will a flight arrive late, judged from what is known when it is booked?"""
