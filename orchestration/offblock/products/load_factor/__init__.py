"""Which departures will finish full, as seen on the decision day?"""
