course(logic;sat;planning;search;learning;vision). slot(1..4). room(a;b).
teaches(kim,(logic;sat;planning)). teaches(lee,(search;learning)). teaches(max,vision).
away(kim,1). away(kim,4). away(lee,2). large(logic;learning).
{ at(C,S,R) : slot(S), room(R) } = 1 :- course(C).
:- at(C,S,R), at(D,S,R), C < D.
:- at(C,S,_), at(D,S,_), teaches(T,C), teaches(T,D), C < D.
:- at(C,S,_), teaches(T,C), away(T,S).
:- at(C,_,b), large(C).
:- at(vision,S,_), at(learning,T,_), S <= T.
