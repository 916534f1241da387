"""What is asked, and the one place where a problem and its answer are put into print.

A declaration builds a ``Goal`` from the user's input. The Problem is printed from the goal, and the Answer from the
value that the kernel accepted for it, so a method writes neither.
"""
