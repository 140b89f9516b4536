//! A tree that is given by its edges. Its vertices are taken in rising order.

/// The neighbours of each vertex. Without edges, there is one vertex, whatever it is called.
pub struct Tree {
    vertices: Vec<i64>,
    neighbours: Vec<Vec<usize>>,
}

impl Tree {
    /// The graph with these edges.
    pub(crate) fn of(edges: &[[i64; 2]]) -> Self {
        let mut vertices = edges.as_flattened().to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        let mut tree = Self { neighbours: vec![Vec::new(); vertices.len().max(1)], vertices };
        for edge in edges {
            let [one, other] = edge.map(|end| tree.place(end));
            tree.neighbours[one].push(other);
            tree.neighbours[other].push(one);
        }
        tree
    }

    /// Whether it is connected and has no cycle.
    pub fn is_a_tree(&self) -> bool {
        let count = self.neighbours.len();
        self.degrees().iter().sum::<i64>() as usize + 2 == 2 * count
            && self.search(0).0.len() == count
    }

    /// The ends of its edges, rising.
    pub fn vertices(&self) -> &[i64] {
        &self.vertices
    }

    /// A number that is no vertex stands for the next one that is, or for the last.
    fn place(&self, vertex: i64) -> usize {
        self.vertices.partition_point(|&own| own < vertex).min(self.neighbours.len() - 1)
    }

    /// The vertices that a breadth-first search comes to, and the depth of each, or 0.
    fn search(&self, source: usize) -> (Vec<usize>, Vec<i64>) {
        let (mut order, mut depths, mut done) = (vec![source], vec![0; self.neighbours.len()], 0);
        while let Some(&vertex) = order.get(done) {
            for &next in &self.neighbours[vertex] {
                if depths[next] == 0 && next != source {
                    depths[next] = depths[vertex] + 1;
                    order.push(next);
                }
            }
            done += 1;
        }
        (order, depths)
    }

    pub(crate) fn degrees(&self) -> Vec<i64> {
        self.neighbours.iter().map(|own| own.len() as i64).collect()
    }

    pub(crate) fn distances(&self, source: i64) -> Vec<i64> {
        self.search(self.place(source)).1
    }

    /// The furthest vertex from any is an end of one longest path.
    pub(crate) fn eccentricities(&self) -> Vec<i64> {
        let from_furthest = |(order, _): &(Vec<usize>, _)| self.search(order[order.len() - 1]);
        let one = from_furthest(&self.search(0));
        from_furthest(&one).1.into_iter().zip(one.1).map(|(a, b)| a.max(b)).collect()
    }

    /// The result at each vertex, from those at its children, with the root's first.
    pub(crate) fn fold(
        &self,
        root: i64,
        mut result: impl FnMut(Vec<i64>) -> Option<i64>,
    ) -> Option<Vec<i64>> {
        let ((order, depths), mut results) =
            (self.search(self.place(root)), vec![0; self.neighbours.len()]);
        for &vertex in order.iter().rev() {
            let children =
                self.neighbours[vertex].iter().filter(|&&next| depths[next] > depths[vertex]);
            results[vertex] = result(children.map(|&child| results[child]).collect())?;
        }
        Some(order.into_iter().map(|vertex| results[vertex]).collect())
    }
}
