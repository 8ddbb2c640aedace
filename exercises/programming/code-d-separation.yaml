format: 1
title: Programming d-separation
difficulty: hard
order: 120

statement: |
  The list `edges` holds the arrows of a network as `(parent, child)` pairs. The list `given` names
  the observed variables, and holds neither `x` nor `y`. The large graphs have far too many paths to
  check one by one.

parts:
  function:
    ask: Write `d_separated(edges, x, y, given)`, which returns whether every path is blocked.
    kind: code
    function: d_separated
    inputs:
      size: between(3, 7)
      edges: random_dag(size, between(size - 1, size))
      nodes: DAG(edges).nodes
      apart: [(a, b) for a, b in combinations(nodes, 2) if (a, b) not in edges and (b, a) not in edges]
      ends: shuffle(pick(apart or edges))
      x: ends[0]
      y: ends[1]
      given: sorted([name for name in nodes if name not in ends and flip(0.3)])
    arguments: [edges, x, y, given]
    examples:
      - edges: >
          [("A", "B"), ("B", "C")]
        given: ["B"]
      - edges: >
          [("A", "B"), ("C", "B")]
        given: ["B"]
      - size: 5
    edge_cases:
      - edges: >
          [("A", "B"), ("C", "D")]
    groups:
      small:
        weight: 2
      large:
        weight: 1
        cases: 12
        inputs:
          # Twenty layers of three, which lead to X and Y only through G and H.
          size: 60
          edges: >
            [("N" + text(a), "N" + text(b)) for b in range(3, size)
             for a in sample(range(b // 3 * 3 - 3, b // 3 * 3), 2)]
            + [("N" + text(a), "G") for a in range(size - 3, size)]
            + [("G", "X"), ("N0", "H"), ("N1", "H"), ("N2", "H"), ("Y", "H"), ("H", "K")]
          apart: >
            [("X", "Y"), ("X", "Y"), sample(nodes, 2)]
          given: sorted(set(pick([[], [], ["K"], ["H"], ["G", "K"]]) + sample(nodes, 1)) - set(ends))
        edge_cases:
          - {ends: ["X", "Y"], given: []}
    answer: d_separated(edges, x, y, given)
    model: |
      def d_separated(edges, x, y, given):
          """Searches over (variable, whether we came to it along an arrow into it)."""
          parents, children = {}, {}
          for a, b in edges:
              parents.setdefault(b, []).append(a)
              children.setdefault(a, []).append(b)
          seen, todo = set(), [(x, False)]
          while todo:
              visit = node, from_parent = todo.pop()
              if node == y:
                  return False
              if visit not in seen:
                  seen.add(visit)
                  if node not in given:
                      todo += [(child, True) for child in children.get(node, [])]
                  if (node in given) == from_parent:
                      todo += [(parent, False) for parent in parents.get(node, [])]
          return True
    hints:
      - Search outwards from `x`, and remember from which side you entered each variable.
      - A collider lets you pass if it, or one of its descendants, is observed.
    mistakes:
      observed_collider_blocks: d_separated_wrongly("observed_collider_blocks", edges, x, y, given) when size < 10
        => This lets an observed collider block a path. Observing a collider opens it.
      descendant_overlooked: d_separated_wrongly("descendant_overlooked", edges, x, y, given) when size < 10
        => This opens a collider only if it is observed itself. An observed descendant opens it too.
      collider_open: d_separated_wrongly("collider_open", edges, x, y, given) when size < 10
        => This lets every collider pass. One blocks unless it or a descendant is observed.
      collider_treated_as_a_chain:
        when: size < 10
        answer: >
          d_separated([(v, a + "," + b) for a, b in edges for v in (a, b)], x, y,
                      given + [a + "," + b for a, b in edges])
        say: This treats a collider like a chain, open unless it is observed. It is the other way round.

solution: |
  Search outwards from $x$. An unobserved variable passes the search on to its children, and, if the
  search came from a child, to its parents too. An observed variable only sends back to its parents a
  search that came from a parent. That also opens a collider with an observed descendant: the search
  goes down to the descendant and comes back up. Each variable is visited at most twice, so the work
  grows with the number of arrows.
