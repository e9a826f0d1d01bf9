echo X > mumbler.out
