//! Animation, and the whole screen for a person who plays.

use std::{
    io::{self, IsTerminal, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use crossterm::{
    cursor,
    event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    execute, queue, terminal,
};
use signal_hook::consts::TERM_SIGNALS;

use super::printing::for_output;

/// Draws `frame` from the top of the terminal, over what was there, cut to fit.
pub fn redraw(frame: &str) -> io::Result<()> {
    let mut screen = Vec::new();
    queue!(screen, terminal::DisableLineWrap, cursor::MoveTo(0, 0))?;
    for line in frame.lines().take(rows() - 1) {
        screen.extend(for_output(line)?);
        queue!(screen, terminal::Clear(terminal::ClearType::UntilNewLine), cursor::MoveToNextLine(1))?;
    }
    queue!(screen, terminal::Clear(terminal::ClearType::FromCursorDown), terminal::EnableLineWrap)?;
    io::stdout().write_all(&screen)?;
    io::stdout().flush()
}

/// Shows `frames` one after another on a terminal. Anywhere else it shows nothing.
pub fn animate(frames: impl Iterator<Item = String>, delay_ms: u64) -> io::Result<()> {
    if io::stdout().is_terminal() {
        for frame in frames {
            redraw(&frame)?;
            thread::sleep(Duration::from_millis(delay_ms));
        }
        redraw("")?;
    }
    Ok(())
}

/// The whole terminal, with keys read as they are pressed. Dropping it puts the terminal back.
pub struct Screen {
    /// Set by a signal that would otherwise end the program with the terminal left raw.
    must_quit: Arc<AtomicBool>,
}

/// What a person pressed.
pub enum Key {
    /// `q`, Escape, Ctrl-C, Ctrl-D, or a signal to end.
    Quit,
    Pressed(KeyCode),
}

impl Screen {
    pub fn open() -> anyhow::Result<Self> {
        anyhow::ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "playing needs a terminal");
        let screen = Self { must_quit: Arc::default() };
        for &signal in TERM_SIGNALS {
            signal_hook::flag::register(signal, screen.must_quit.clone())?;
        }
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }

    pub fn rows(&self) -> usize {
        rows()
    }

    /// The next key, or `None` once `deadline` has passed.
    pub fn key(&self, deadline: Option<Instant>) -> io::Result<Option<Key>> {
        const PATIENCE: Duration = Duration::from_millis(100);
        while !self.must_quit.load(Ordering::Relaxed) {
            let left = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            if !event::poll(left.min(PATIENCE))? {
                if left <= PATIENCE {
                    return Ok(None);
                }
            } else if let Event::Key(key) = event::read()?
                && key.kind == KeyEventKind::Press
            {
                let interrupts = key.modifiers == KeyModifiers::CONTROL && matches!(key.code, KeyCode::Char('c' | 'd'));
                let quits = interrupts || matches!(key.code, KeyCode::Esc | KeyCode::Char('q'));
                return Ok(Some(if quits { Key::Quit } else { Key::Pressed(key.code) }));
            }
        }
        Ok(Some(Key::Quit))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // If the terminal has gone, there is nothing to put back.
        let _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

fn rows() -> usize {
    terminal::size().ok().filter(|size| size.1 > 0).map_or(usize::MAX, |size| size.1.into())
}
