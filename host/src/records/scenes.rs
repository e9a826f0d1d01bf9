//! The scenes of one game. A long game on a large grid would not fit in memory as whole scenes.

use turncoat_plugin_api::Scene;
use turncoat_plugin_api::scene::Fill;

/// At least every this many turns, a scene keeps all of its fills.
const KEYFRAME: usize = 64;

#[derive(Default)]
pub struct Scenes {
    steps: Vec<Step>,
    last_fills: Vec<Fill>,
}

pub struct Step {
    /// Without its fills, unless it is a keyframe.
    pub scene: Scene,
    /// The fills that differ from the step before, by index. All do if the grid's size changed.
    pub changes: Vec<(u16, Fill)>,
    is_keyframe: bool,
}

impl Scenes {
    pub fn push(&mut self, mut scene: Scene) {
        let size = |scene: &Scene| (scene.width, scene.height);
        let is_resized = self.steps.last().is_none_or(|last| size(&last.scene) != size(&scene));
        let differs = |&(index, fill): &(u16, Fill)| {
            is_resized || self.last_fills[usize::from(index)] != fill
        };
        let changes = (0..).zip(scene.fills.iter().copied()).filter(differs).collect();
        let is_keyframe = is_resized || self.steps.len().is_multiple_of(KEYFRAME);
        self.last_fills =
            if is_keyframe { scene.fills.clone() } else { std::mem::take(&mut scene.fills) };
        self.steps.push(Step { scene, changes, is_keyframe });
    }

    /// The position before each turn, and the last one.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The position before `turn`.
    pub fn get(&self, turn: usize) -> Scene {
        let keyframe = self.steps[..=turn].iter().rposition(|step| step.is_keyframe).unwrap_or(0);
        let mut scene = self.steps[turn].scene.clone();
        scene.fills.clone_from(&self.steps[keyframe].scene.fills);
        for &(index, fill) in self.steps[keyframe + 1..=turn].iter().flat_map(|step| &step.changes)
        {
            scene.fills[usize::from(index)] = fill;
        }
        scene
    }
}
