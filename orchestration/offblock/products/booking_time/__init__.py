"""At booking time, will this flight arrive late? And which airline is fastest on its route?"""
