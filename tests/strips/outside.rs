//! The competitions' tasks.

use itertools::Itertools;

use crate::{cli::plan, common::shared};

#[test]
#[ignore = "needs ../shared"]
fn every_known_optimal_cost_is_found_and_fast_finds_a_plan() {
    let table = std::fs::read_to_string(shared("planning/reference.tsv")).unwrap();
    let mut known = 0;
    for row in table.lines().skip(1) {
        let [domain, task, cost] = row.split('\t').next_array().unwrap();
        let [domain, task] = [domain, task].map(|path| shared("planning").join(path).to_str().unwrap().to_owned());
        let fast = plan(&[&domain, &task, "--json", "--fast"]).json()["cost"].as_u64().unwrap();
        if let Ok(cost) = cost.parse::<u64>() {
            let answer = plan(&[&domain, &task, "--json", "--time-limit", "600"]).json();
            assert!(answer["cost"] == cost && answer["optimal"] == true && fast >= cost, "{task}: {answer}");
            known += 1;
        }
    }
    assert_eq!(known, 98);
}
