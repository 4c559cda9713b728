from ludologic.asp import Chooser, Program

RULES = "{ eat(D) : dish(D,_) } = 1.  :~ eat(D), dish(D,Price). [Price@1]  #show eat/1."

lunch = Program(RULES, "dish(soup,4). dish(steak,19).")
print(lunch.solve().answers[0].atoms)
print(lunch.why_not("eat(steak)"))

chooser = Chooser(RULES, inputs=["dish/2"], output="eat/1")
print(chooser.choose([("dish", "pie", 7), ("dish", "salad", 6)]).chosen)
