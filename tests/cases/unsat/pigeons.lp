pigeon(1..6). hole(1..5).
{ sits(P,H) : hole(H) } = 1 :- pigeon(P).
:- hole(H), #count { P : sits(P,H) } > 1.
:- sits(1,1).
