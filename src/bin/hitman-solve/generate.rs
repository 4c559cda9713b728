//! `generate`: random maps, as text or as the course's Python.

use anyhow::{Result, ensure};
use itertools::Itertools;
use ludologic::{cli, hitman::Map};

use super::args::Generate;

pub fn run(args: &Generate) -> Result<()> {
    let count = usize::from(args.count);
    let (extension, digits) = (if args.python { "py" } else { "txt" }, count.to_string().len());
    let name = |number: usize| format!("map-{number:0digits$}.{extension}");
    let paths = args.out.iter().flat_map(|folder| (1..=count).map(|number| folder.join(name(number)))).collect_vec();
    ensure!(count == 1 || args.python || args.out.is_some(), "several maps need --out FOLDER, or --python");
    args.out.iter().try_for_each(|folder| cli::make_folder(folder))?;
    paths.iter().try_for_each(|path| cli::check_free(path, args.force))?;

    let waiting = cli::spinner("");
    let maps = args.recipe().generate_set(count, &args.needs, args.seed)?;
    drop(waiting);
    let text =
        |map: &Map| if args.python { format!("world_example = {}\n", map.python_literal()) } else { map.to_string() };
    match (&args.out, &maps[..]) {
        (None, [only]) => cli::show(text(only))?,
        (None, _) => cli::show(format_args!("maps = [{}]\n", maps.iter().map(Map::python_literal).join(", ")))?,
        (Some(folder), _) => {
            for (path, map) in paths.iter().zip(&maps) {
                cli::save(path, args.force, |out| out.write_all(text(map).as_bytes()))?;
            }
            cli::note(format_args!("wrote {} to {} in {}", name(1), name(count), folder.display()));
        }
    }
    Ok(())
}
