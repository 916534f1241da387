"""The judge of each goal in ``questions``, in the module of the same name: is this a right and complete answer?"""
