"""Write a table as a product of two smaller ones: a few patterns, and how much of each is in every row."""
