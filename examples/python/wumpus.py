from ludologic.sat import Theory, symbols

breeze, pit_north, pit_east = symbols("breeze pit_north pit_east")
cave = Theory()
cave.tell(breeze.iff(pit_north | pit_east), "a breeze means a pit nearby")
cave.tell(breeze & ~pit_east, "what I feel and see")

print(cave.solve().forced)
print(cave.why(pit_north).premises)
print(cave.steps())
