person(barber;mayor).
{ open }.
shaves(barber,X) :- open, person(X), not shaves(X,X).
:- not open.
