peg(a;b;c). disk(1..3). time(1..6).
on(D,a,0) :- disk(D).
{ move(D,P,T) : disk(D), peg(P) } <= 1 :- time(T).
moved(D,T) :- move(D,_,T).
on(D,P,T) :- move(D,P,T).
on(D,P,T) :- on(D,P,T-1), not moved(D,T), time(T).
:- moved(D,T), on(D,P,T-1), on(E,P,T-1), E < D.
:- move(D,P,T), on(E,P,T-1), E < D.
:- disk(D), not on(D,c,6).
