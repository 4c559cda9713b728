//! Plans and actions as planners print them and as people type them.

use itertools::Itertools;

use crate::{
    strips::pddl::{GroundAction, LiftedTask, Object, expressions, nearest},
    text::{InputError, counted, quote},
};

const MAX_STEPS: usize = 100_000;

/// One action, or every instance of a schema.
pub struct ActionPattern {
    pub schema: usize,
    pub objects: Option<Vec<Object>>,
}

impl ActionPattern {
    pub fn read(task: &LiftedTask, text: &str) -> Result<Self, InputError> {
        match &calls(text, text)?[..] {
            [words] if words.len() == 1 => Ok(Self { schema: schema_of(task, text, words[0])?, objects: None }),
            [words] => {
                action_of(task, text, words).map(|it| Self { schema: it.schema, objects: Some(it.objects.into_vec()) })
            }
            _ => Err(InputError::at(text, text, "expected one action, such as `(stack a b)`, or an action's name")),
        }
    }

    pub fn matches(&self, action: &GroundAction) -> bool {
        action.schema == self.schema && self.objects.as_ref().is_none_or(|objects| objects[..] == action.objects[..])
    }

    pub fn text(&self, task: &LiftedTask) -> String {
        let name = task.schema_name(self.schema);
        self.objects.as_ref().map_or(name.into(), |objects| task.call_text(name, objects))
    }
}

pub fn read_plan(task: &LiftedTask, text: &str) -> Result<Vec<GroundAction>, InputError> {
    let mut plan = Vec::new();
    for line in text.lines() {
        for words in calls(text, line)? {
            plan.push(action_of(task, text, &words)?);
        }
        if plan.len() > MAX_STEPS {
            return Err(InputError::too_large(format!("the plan has more steps than the limit of {MAX_STEPS}")));
        }
    }
    Ok(plan)
}

/// The words of each action on a `line` of `file`. A number before it, and a duration or cost after it, are dropped.
fn calls<'a>(file: &'a str, line: &'a str) -> Result<Vec<Vec<&'a str>>, InputError> {
    let line = line.split([';', '#', '[']).next().unwrap_or(line);
    let unlabelled = line.rsplit(':').next().unwrap_or(line).trim();
    let after_number = unlabelled.trim_start_matches(|c: char| c.is_ascii_digit());
    let body = after_number.strip_prefix(['.', ')', ' ', '\t']).unwrap_or(unlabelled).trim();
    let words =
        |call: &'a str| call.split(|c: char| c.is_whitespace() || "(),".contains(c)).filter(|it| !it.is_empty());

    let calls = if body.starts_with('(') {
        expressions(file, body)?.iter().map(|call| words(call.text).collect_vec()).collect()
    } else {
        let is_cost = |end: &str| end.strip_suffix(')').is_some_and(|number| number.parse::<u32>().is_ok());
        vec![words(body.rsplit_once(" (").filter(|(_, end)| is_cost(end)).map_or(body, |(call, _)| call)).collect_vec()]
    };
    Ok(calls.into_iter().filter(|words: &Vec<_>| !words.is_empty()).collect())
}

fn schema_of(task: &LiftedTask, file: &str, word: &str) -> Result<usize, InputError> {
    let name = word.to_lowercase();
    task.schemas.get_index_of(&name).ok_or_else(|| {
        let hint = nearest(&name, task.schemas.keys());
        let hint = if hint.is_empty() { "; a comment or a title must start with `;`" } else { &hint };
        InputError::at(file, word, format!("the domain has no action {}{hint}", quote(word)))
    })
}

fn action_of(task: &LiftedTask, file: &str, words: &[&str]) -> Result<GroundAction, InputError> {
    let schema = schema_of(task, file, words[0])?;
    let (parameters, arguments) = (&task.schemas[schema].parameters, &words[1..]);
    if parameters.len() != arguments.len() {
        let expected = counted(parameters.len(), "argument", "arguments");
        return Err(InputError::at(
            file,
            words[0],
            format!("{} takes {expected}, and has {}", quote(words[0]), arguments.len()),
        ));
    }
    let mut action = GroundAction { schema, objects: Default::default() };
    for (word, parameter) in arguments.iter().zip(parameters) {
        let name = word.to_lowercase();
        let fault = match task.objects.get_index_of(&name).map(|object| object as Object) {
            None => format!("the object {} is not declared{}", quote(word), nearest(&name, &task.objects)),
            Some(object) if !task.is_member(object, parameter.kind) => {
                let (expected, actual) = (task.type_name(parameter.kind), task.type_of(object));
                format!(
                    "{} takes the type `{expected}` here, and {} is of type `{actual}`",
                    quote(words[0]),
                    quote(word)
                )
            }
            Some(object) => {
                action.objects.push(object);
                continue;
            }
        };
        return Err(InputError::at(file, word, fault));
    }
    Ok(action)
}
