guest(ann;bob;cy;dee;eve;fay;gus;hal). table(1..2).
likes(ann,bob). likes(bob,cy). likes(cy,dee). likes(eve,fay). hates(ann,dee). hates(gus,hal).
{ sits(G,T) : table(T) } = 1 :- guest(G).
:- table(T), #count { G : sits(G,T) } > 5.
:- likes(G,H), sits(G,T), not sits(H,T).
:- hates(G,H), sits(G,T), sits(H,T).
