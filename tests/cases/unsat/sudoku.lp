n(1..9).
given(1,3,3). given(1,5,2). given(1,7,6). given(2,1,9). given(2,4,3). given(2,6,5). given(2,9,1). given(3,3,1).
given(3,4,8). given(3,6,6). given(3,7,4). given(4,3,8). given(4,4,1). given(4,6,2). given(4,7,9). given(5,1,7).
given(5,9,8). given(6,3,6). given(6,4,7). given(6,6,8). given(6,7,2). given(7,3,2). given(7,4,6). given(7,6,9).
given(7,7,5). given(8,1,8). given(8,4,2). given(8,6,3). given(8,9,9). given(9,3,5). given(9,5,1). given(9,7,3).
given(1,1,5). % a slip: the solution has a 4 here
{ at(R,C,D) : n(D) } = 1 :- n(R), n(C).
:- given(R,C,D), not at(R,C,D).
:- at(R,C,D), at(R,E,D), C < E.
:- at(R,C,D), at(S,C,D), R < S.
:- at(R,C,D), at(S,E,D), R < S, C != E, (R-1)/3 = (S-1)/3, (C-1)/3 = (E-1)/3.
