n(1..8).
{ queen(R,C) : n(C) } = 1 :- n(R).
:- queen(R,C), queen(S,C), R < S.
:- queen(R,C), queen(S,D), R < S, S-R = |D-C|.
:- not queen(1,1).
:- not queen(2,3).
:- queen(8,8).
