//! Edition 2024's `if let … && …`, as the nested conditions that edition 2021 takes.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprIf, ExprWhile};

use super::mapped_text::{Edits, Piece};

/// The `else` branch is repeated at each level.
pub fn rewrite_if(chain: &ExprIf, edits: &mut Edits) {
    let Some(levels) = levels(&chain.cond) else { return };
    let otherwise = || match &chain.else_branch {
        Some((_, branch)) => vec![" else ".into(), Piece::Copy(branch.span().byte_range())],
        None => Vec::new(),
    };
    let whole = chain.if_token.span.byte_range().start..chain.span().byte_range().end;
    edits.rewrite(whole, nest(&levels, chain.then_branch.span().byte_range(), &otherwise));
}

pub fn rewrite_while(chain: &ExprWhile, edits: &mut Edits) {
    let Some(levels) = levels(&chain.cond) else { return };
    let body = nest(&levels, chain.body.span().byte_range(), &|| vec![" else { break }".into()]);
    let pieces = ["loop { ".into()].into_iter().chain(body).chain([" }".into()]);
    let whole = chain.while_token.span.byte_range().start..chain.span().byte_range().end;
    edits.rewrite(whole, pieces.collect());
}

fn nest(
    levels: &[Range<usize>],
    block: Range<usize>,
    otherwise: &dyn Fn() -> Vec<Piece>,
) -> Vec<Piece> {
    let [first, rest @ ..] = levels else { return vec![Piece::Copy(block)] };
    let (open, close) = if rest.is_empty() { (" ", "") } else { (" { ", " }") };
    let mut pieces = vec!["if ".into(), Piece::Copy(first.clone()), open.into()];
    pieces.extend(nest(rest, block, otherwise));
    pieces.push(close.into());
    pieces.extend(otherwise());
    pieces
}

/// Each `let` of a chain, and each run of plain conditions. `None` if it is no chain.
fn levels(condition: &Expr) -> Option<Vec<Range<usize>>> {
    let mut links = Vec::new();
    let mut rest = condition;
    while let Expr::Binary(both) = rest
        && matches!(both.op, BinOp::And(_))
    {
        links.push(&*both.right);
        rest = &both.left;
    }
    links.push(rest);
    links.reverse();
    let is_let = |link: &Expr| matches!(link, Expr::Let(_));
    let runs = links.chunk_by(|one, next| !is_let(one) && !is_let(next));
    let span = |run: &[&Expr]| {
        run[0].span().byte_range().start..run[run.len() - 1].span().byte_range().end
    };
    Some(runs.map(span).collect::<Vec<_>>()).filter(|levels| levels.len() > 1)
}
