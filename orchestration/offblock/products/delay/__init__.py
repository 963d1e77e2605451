"""Will this departure leave late, by how much, and why?"""
