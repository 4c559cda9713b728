node(1..7).
arc(1,(2;3)). arc(2,(3;4)). arc(3,(1;4)). arc(4,(5;6;1)). arc(5,(6;7)). arc(6,(7;4)). arc(7,(4;5)).
{ tour(X,Y) : arc(X,Y) } = 1 :- node(X).
:- tour(X,Z), tour(Y,Z), X < Y.
reached(Y) :- tour(1,Y).
reached(Y) :- reached(X), tour(X,Y).
:- node(X), not reached(X).
