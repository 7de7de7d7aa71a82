//! The one question that the exact searches answer: does this player win?

use super::{Fact, Move, Player, Position, Side, State, Value};

/// Does `attacker` win `position`?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub position: Position,
    pub attacker: Player,
}

/// The proved answer to a question, as its mover sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// With this move.
    Succeeds(Move),
    Fails,
}

impl Answer {
    pub const fn winning_move(self) -> Option<Move> {
        match self {
            Self::Succeeds(mv) => Some(mv),
            Self::Fails => None,
        }
    }

    pub const fn successful_side(self, mover: Side) -> Side {
        match self {
            Self::Succeeds(_) => mover,
            Self::Fails => mover.opponent(),
        }
    }
}

impl Question {
    pub const fn about_mover(position: Position) -> Self {
        Self { position, attacker: position.side_to_move() }
    }

    pub const fn about_opponent(position: Position) -> Self {
        Self { position, attacker: position.side_to_move().opponent() }
    }

    /// Whether the defender wins.
    pub const fn reversed(self) -> Self {
        Self { attacker: self.attacker.opponent(), ..self }
    }

    /// The same question after a legal move.
    pub fn after(self, mv: Move) -> Self {
        Self { position: self.position.after(mv), ..self }
    }

    pub fn side_of(self, player: Player) -> Side {
        if player == self.attacker { Side::Attacker } else { Side::Defender }
    }

    pub fn mover(self) -> Side {
        self.side_of(self.position.side_to_move())
    }

    pub fn state(self) -> State {
        State::new(&self.position, self.attacker)
    }

    pub fn is_won_by_attacker(self, answer: Answer) -> bool {
        answer.successful_side(self.mover()) == Side::Attacker
    }

    pub fn is_answered_by(self, value: Value) -> bool {
        value.successful_side(self.mover()).is_some()
    }

    /// What an answer proves of the position.
    pub fn fact(self, answer: Answer) -> Fact {
        let value = Value::of_success(self.mover(), answer.successful_side(self.mover()));
        Fact { best: answer.winning_move(), ..Fact::of(value) }
    }

    /// The answer that a fact about the position holds, with its move if it needs one.
    pub fn answer(self, fact: Fact) -> Option<Answer> {
        if fact.value.successful_side(self.mover())? == self.mover() {
            fact.best.map(Answer::Succeeds)
        } else {
            Some(Answer::Fails)
        }
    }
}
