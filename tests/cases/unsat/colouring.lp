node(1..12). colour(red;green;blue).
edge(N,N+1) :- node(N), node(N+1).
edge(1,5). edge(1,12). edge(12,(2..5)).
{ has(N,C) : colour(C) } = 1 :- node(N).
:- edge(M,N), has(M,C), has(N,C).
:- has(7,red).
