"""One pipeline for the page and the command.

Table and Choices → Study (target, inputs, hidden labels) → Analysis (predictions, errors) → output
"""
