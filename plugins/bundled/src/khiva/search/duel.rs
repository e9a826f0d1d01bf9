//! What the table of forced wins says about this turn, when two players share an area.

use turncoat_plugin_api::khiva::{Action, Board, MAX_PLAYERS, Player, View};

use super::budget::{Budget, Phase};
use super::forced_wins::{ForcedWins, ForcedWinsCache};
use super::params::{self, Params};

/// The actions that the table knows about. A move into a wall waits.
const WALKS: [Action; 3] = [Action::Move, Action::Clockwise, Action::AntiClockwise];
/// The cost of an action that may give the opponent a forced win.
const RISK: f32 = 1.0;
/// How far ahead a careless opponent's mistakes are counted.
const PRESSURE_TURNS: u32 = 3;

pub(super) struct Duel<'a> {
    table: &'a ForcedWins,
    view: &'a View,
    pair: [usize; 2],
}

impl<'a> Duel<'a> {
    /// The duel on the current walls, if it is one and the map is small enough.
    pub(super) fn new(
        view: &'a View,
        pair: [usize; 2],
        cache: &'a mut ForcedWinsCache,
        params: &Params,
        budget: &Budget,
    ) -> Option<Self> {
        let table = table(view.board(), pair, cache, params, budget, Phase::Finishes)?;
        Some(Self { table, view, pair })
    }

    /// What a build costs, by the table of the walls after it.
    pub(super) fn build_penalty(
        view: &'a View,
        pair: [usize; 2],
        cache: &'a mut ForcedWinsCache,
        params: &Params,
        budget: &Budget,
    ) -> i32 {
        let built = |reply| step(view.board(), pair, [Action::Build, reply]);
        let boards: Vec<Board> = WALKS
            .map(built)
            .into_iter()
            .filter(|next| !next.is_open(view.player().ahead()))
            .collect();
        let table = boards
            .first()
            .and_then(|next| table(next, pair, cache, params, budget, Phase::NextFinishes));
        let Some(duel) = table.map(|table| Self { table, view, pair }) else { return 0 };
        if boards.iter().any(|next| duel.outcome(next, 1) < 0) { params::value(RISK) } else { 0 }
    }

    /// The first action of a forced win, and its length.
    pub(super) fn forced_win(&self) -> Option<(Action, u32)> {
        let board = self.view.board();
        let [me, opponent] = self.players(board);
        let turns = self.table.turns(me, opponent).filter(|_| self.outcome(board, 0) > 0)?;
        if self.table.turns_by_building(me, opponent) == Some(turns) {
            return Some((Action::Build, turns));
        }
        let is_sooner = |next: Board| {
            let [me, opponent] = self.players(&next);
            self.table.turns(me, opponent).is_some_and(|rest| rest < turns)
        };
        let action = WALKS.into_iter().find(|&action| self.after(board, action).all(is_sooner))?;
        Some((action, turns))
    }

    /// Whether we would win by force from `state`, with the opponent where it is.
    pub(super) fn wins_from(&self, state: Player) -> bool {
        self.outcome_of([state, self.players(self.view.board())[1]], 0) > 0
    }

    /// What each action costs, by `action as usize`. A build is left to [`Self::build_penalty`].
    pub(super) fn penalties(&self, params: &Params) -> [i32; 4] {
        let board = self.view.board();
        let risks =
            WALKS.map(|action| self.after(board, action).any(|next| self.outcome(&next, 1) < 0));
        let mut penalties = [0.0; 4];
        for (action, is_risky) in WALKS.into_iter().zip(risks) {
            let risk = if is_risky && risks != [true; 3] { RISK } else { 0.0 };
            penalties[action as usize] = risk - params.pressure * self.chance(board, action, 1);
        }
        penalties.map(params::value)
    }

    /// From -1 to 1, the mean outcome of `action` on the `turn`th turn from now, if the opponent
    /// walks at random.
    fn chance(&self, board: &Board, action: Action, turn: u32) -> f32 {
        let value = |next: Board| match self.outcome(&next, turn) {
            0 if turn < PRESSURE_TURNS => WALKS
                .map(|action| self.chance(&next, action, turn + 1))
                .into_iter()
                .fold(-1.0, f32::max),
            outcome => outcome.into(),
        };
        self.after(board, action).map(value).sum::<f32>() / WALKS.len() as f32
    }

    /// 1 if we win `board` by force, -1 if the opponent does, and otherwise 0. The table leaves out
    /// the blocker's own walls, so it may give both a win; the sooner one counts.
    fn outcome(&self, board: &Board, turns_played: u32) -> i8 {
        self.outcome_of(self.players(board), turns_played)
    }

    fn outcome_of(&self, [me, opponent]: [Player; 2], turns_played: u32) -> i8 {
        let [ours, theirs] =
            [self.table.turns(me, opponent), self.table.turns(opponent, me)].map(|turns| {
                turns
                    .filter(|turns| turns + turns_played <= self.view.turns_left())
                    .unwrap_or(u32::MAX)
            });
        theirs.cmp(&ours) as i8
    }

    /// The boards that `action` can lead to.
    fn after(&self, board: &Board, action: Action) -> impl Iterator<Item = Board> {
        WALKS.into_iter().map(move |reply| step(board, self.pair, [action, reply]))
    }

    fn players(&self, board: &Board) -> [Player; 2] {
        self.pair.map(|player| board.players()[player])
    }
}

fn table<'a>(
    board: &Board,
    [me, opponent]: [usize; 2],
    cache: &'a mut ForcedWinsCache,
    params: &Params,
    budget: &Budget,
    phase: Phase,
) -> Option<&'a ForcedWins> {
    let players = board.players();
    let area = board.area(players[me].square);
    if params.forced_walls == 0
        || board.score(me).players() != 2
        || !area.contains(players[opponent].square)
    {
        return None;
    }
    // Giving up a room could lose against a third player.
    cache.get(area, params, players.len() == 2, budget, phase)
}

fn step(board: &Board, pair: [usize; 2], both: [Action; 2]) -> Board {
    let (mut next, mut actions) = (*board, [None; MAX_PLAYERS]);
    [actions[pair[0]], actions[pair[1]]] = both.map(Some);
    next.step(&actions);
    next
}
