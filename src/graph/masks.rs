//! The subgraphs of one small graph, as bit masks of its vertices.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Graph;

pub type Mask = u128;

/// A graph with more is numbered in no regular way, and its subgraphs cannot be slid along.
const MOST_OFFSETS: usize = 8;

/// A square lattice has so many, with the identity.
const MOST_SYMMETRIES: usize = 8;

/// How many images of vertices are tried in the search for symmetries.
const MOST_TRIES: usize = 20_000;

pub fn members(mut set: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let least = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(least)
    })
}

pub struct MaskGraph {
    neighbours: Vec<Mask>,
    /// For each difference between an edge's ends, the lesser ends of those edges.
    offsets: Option<Vec<(usize, Mask)>>,
    /// For each automorphism but the identity, the images of the subsets of every eight vertices.
    symmetries: Option<Vec<Vec<[Mask; 256]>>>,
}

impl MaskGraph {
    /// Small, and quick to make.
    pub fn without_symmetries(graph: &Graph) -> MaskGraph {
        let mask = |vertex| graph.neighbours(vertex).iter().fold(0, |set, &to| set | 1 << to);
        let mut offsets = BTreeMap::<usize, Mask>::new();
        graph.edges().for_each(|(a, b)| *offsets.entry(b - a).or_default() |= 1 << a);
        let offsets = (offsets.len() <= MOST_OFFSETS).then(|| offsets.into_iter().collect());
        MaskGraph { neighbours: (0..graph.order()).map(mask).collect(), offsets, symmetries: None }
    }

    pub fn new(graph: &Graph) -> MaskGraph {
        let (mut own, mut found, mut tries) = (MaskGraph::without_symmetries(graph), Vec::new(), 0);
        if own.find_symmetries(&mut Vec::new(), &mut found, &mut tries) {
            let of_eight = |eight: &[usize]| {
                let mut images = [0; 256];
                for subset in 1..1usize << eight.len() {
                    images[subset] = images[subset & (subset - 1)] | 1 << eight[subset.trailing_zeros() as usize];
                }
                images
            };
            let table = |images: &Vec<usize>| images.chunks(8).map(of_eight).collect();
            own.symmetries = Some(found[1..].iter().map(table).collect());
        }
        own
    }

    /// Finds the automorphisms that start with these images, in ascending order. Fails if they are many or hard to find.
    fn find_symmetries(&self, images: &mut Vec<usize>, found: &mut Vec<Vec<usize>>, tries: &mut usize) -> bool {
        let Some(&own) = self.neighbours.get(images.len()) else {
            found.push(images.clone());
            return found.len() <= MOST_SYMMETRIES;
        };
        let used = images.iter().fold(0, |set: Mask, &image| set | 1 << image);
        let wanted = members(own).filter_map(|to| images.get(to)).fold(0, |set: Mask, &image| set | 1 << image);
        let has_loop = own >> images.len() & 1;
        for (image, &around) in self.neighbours.iter().enumerate() {
            if used >> image & 1 == 0
                && around & used == wanted
                && around.count_ones() == own.count_ones()
                && around >> image & 1 == has_loop
            {
                images.push(image);
                *tries += 1;
                if *tries > MOST_TRIES || !self.find_symmetries(images, found, tries) {
                    return false;
                }
                images.pop();
            }
        }
        true
    }

    /// Whether [`MaskGraph::representative`] can be expected to unite most isomorphic subgraphs, as in a lattice.
    pub fn is_regular(&self) -> bool {
        self.offsets.is_some() && self.symmetries.is_some()
    }

    pub fn all(&self) -> Mask {
        Mask::MAX.unbounded_shr(Mask::BITS - self.neighbours.len() as u32)
    }

    /// Twice the number of its edges, loops aside.
    pub fn degree_sum(&self, set: Mask) -> u32 {
        members(set).map(|vertex| (self.neighbours[vertex] & set).count_ones()).sum()
    }

    #[inline]
    pub fn around(&self, set: Mask) -> Mask {
        members(set).fold(0, |all, vertex| all | self.neighbours[vertex])
    }

    /// The connected pieces of `rest`, each of which must hold a vertex of `border`.
    #[inline]
    pub fn pieces(&self, mut rest: Mask, border: Mask) -> SmallVec<[Mask; 4]> {
        let mut pieces = SmallVec::new();
        while rest != 0 {
            let border = border & rest;
            let mut piece = border & border.wrapping_neg();
            let mut newest = piece;
            while newest != 0 && border & !piece != 0 {
                newest = self.around(newest) & rest & !piece;
                piece |= newest;
            }
            pieces.push(if newest == 0 { piece } else { rest });
            rest ^= pieces[pieces.len() - 1];
        }
        pieces
    }

    /// An isomorphic subgraph: the least of its mirror images, each slid towards vertex 0.
    #[inline]
    pub fn representative(&self, set: Mask) -> Mask {
        let (bytes, mut least) = (set.to_le_bytes(), self.slid(set));
        for table in self.symmetries.as_deref().unwrap_or_default() {
            let image = table.iter().zip(bytes).fold(0, |image, (images, byte)| image | images[usize::from(byte)]);
            least = least.min(self.slid(image));
        }
        least
    }

    #[inline]
    fn slid(&self, set: Mask) -> Mask {
        let Some(offsets) = &self.offsets else { return set };
        // Two members an offset apart must be joined after the shift just if they are before it.
        let keeps_edges =
            |&shift: &u32| offsets.iter().all(|&(offset, ends)| set & set >> offset & (ends ^ ends << shift) == 0);
        set >> (1..=set.trailing_zeros()).rev().find(keeps_edges).unwrap_or(0)
    }
}
