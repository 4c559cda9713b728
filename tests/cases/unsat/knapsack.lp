item(tent,9,8). item(stove,4,5). item(rope,3,3). item(food,6,9). item(map,1,4). item(book,2,1).
#sum { W,I : take(I) : item(I,W,_) } <= 15.
:- #sum { V,I : take(I), item(I,_,V) } < 20.
:- not take(tent).
:- take(stove), not take(food).
