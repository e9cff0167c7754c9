module plain {}
