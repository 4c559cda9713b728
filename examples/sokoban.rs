//! Sokoban on `strips`: the fewest steps that push every box onto a goal.

use ludologic::{
    grid::{Direction, Grid},
    strips::{GroundTask, Operator, Planner},
};

/// `@` is the keeper, `$` a box and `.` a goal.
const LEVEL: [&str; 6] = ["#######", "#     #", "# $$  #", "# #.# #", "#@ .  #", "#######"];

fn solve(rows: &[&str]) -> Option<Vec<Direction>> {
    let level = Grid::from_fn(rows[0].len(), rows.len(), |cell| {
        rows[rows.len() - 1 - cell.y as usize].as_bytes()[cell.x as usize]
    });
    let mut task = GroundTask::new();
    let [keeper, boxed] = ["keeper", "box"]
        .map(|name| Grid::from_fn(level.width(), level.height(), |cell| task.fact(format!("{name} at {cell}"))));

    let is_floor = |cell| level.get(cell).is_some_and(|&symbol| symbol != b'#');
    for (here, direction) in itertools::iproduct!(level.cells(), Direction::ALL) {
        let (next, beyond) = (here.towards(direction, 1), here.towards(direction, 2));
        if is_floor(here) && is_floor(next) {
            let step =
                || Operator::new(direction, 1).needs([keeper[here]]).deletes([keeper[here]]).adds([keeper[next]]);
            task.add(step().forbids([boxed[next]]));
            if is_floor(beyond) {
                task.add(
                    step().needs([boxed[next]]).forbids([boxed[beyond]]).deletes([boxed[next]]).adds([boxed[beyond]]),
                );
            }
        }
    }
    let marked = |symbol| level.iter().filter(move |entry| *entry.1 == symbol).map(|entry| entry.0);
    task.start_with(marked(b'@').map(|cell| keeper[cell]).chain(marked(b'$').map(|cell| boxed[cell])));
    task.aim_for(marked(b'.').map(|cell| boxed[cell]));
    Planner::new(&task).search(|_| 0, 1_000_000).plan().map(|plan| plan.actions)
}

fn main() {
    let steps = solve(&LEVEL)
        .map_or("There is no way.".into(), |steps| steps.iter().map(|step| step.arrow()).collect::<String>());
    println!("{}\n\n{steps}", LEVEL.join("\n"));
}

#[test]
fn a_box_is_pushed_from_behind_and_never_out_of_a_corner() {
    assert_eq!(solve(&["    ", ".$@ "]), Some(vec![Direction::West]));
    assert_eq!(solve(&["    ", "@.$ "]).map(|steps| steps.len()), Some(6));
    assert_eq!(solve(&["$ ", "@."]), None);
    assert!(solve(&LEVEL).is_some());
}
