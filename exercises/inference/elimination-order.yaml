format: 1
title: The best elimination order
difficulty: hard
order: 130

params:
  edges: random_dag(5, arrows=between(4, 5), max_parents=2)
  nodes: sorted(set(flatten(edges)))
  states: >
    {name: between(2, 6) for name in nodes}
  query: pick(nodes)
  hidden: sorted(set(nodes) - {query})
  orders: >
    [order for order in assignments(*[hidden] * 4) if distinct(order)]
  costs: >
    {order: max([prod([states[name] for name in scope]) for scope in elimination_scopes(edges, order)]) for order in orders}
  least: min(costs.values())
  cheapest: >
    [order for order in orders if costs[order] == least]
  proposal: pick([order for order in orders if costs[order] >= 2 * least] or [None])

require: # a guess is unlikely to be a best order
  - proposal != None and len(cheapest) <= 8 and tuple(hidden) not in cheapest

statement: |
  You want $P({{ query }})$ in this network, so you eliminate the four other variables, leaving none out.

  {{ dag(edges, query=[query]) }}

  {{ table(["Variable", *nodes], [["States", *states.values()]]) }}

  Each step multiplies all the factors that mention one variable, and then sums that variable out.
  The **cost** of an order is the number of entries in its largest product, before the summing.

parts:
  cost:
    ask: What is the cost of the order {{ join(proposal) }}?
    kind: count
    answer: costs[proposal]
    hints:
      - You need no probabilities. At each step, only list the variables that the product mentions.
      - The factor that one step leaves behind takes part in later steps.
    mistakes:
      largest_table_for_largest_product: max([prod([states[each] for each in [name, *parents(edges, name)]]) for name in nodes])
        => This looks like the largest of the network's own tables. A product of several factors can be larger than any of them.
      summed_out_too_early: max([prod([states[name] for name in scope]) / states[gone] for gone, scope in zip(proposal, elimination_scopes(edges, proposal))])
        => This looks like the largest factor after its variable has been summed out. The cost counts the product before that.

  order:
    ask: Give an order with the least possible cost. Any such order will do.
    kind: ordering
    names: hidden
    answer: any_of(cheapest)
    weight: 2
    hints:
      - Try starting with a variable that shares factors with few others.
      - Eliminating a variable ties all its neighbours together in one factor, so leave well-connected ones until late.
    mistakes:
      costly_first_step: any_of([order for order in orders if prod([states[name] for name in elimination_scopes(edges, order[:1])[0]]) > least])
        => The first step of this order already makes a larger product than is needed. Start with a variable that has fewer neighbours.

solution: |
  Follow the variables of each product. A step removes one of them, and the rest stay together in a new factor.

  {{ figures([table(["Eliminate", "The product is over", "Entries"], [[gone, join(scope), prod([states[name] for name in scope])] for gone, scope in zip(each, elimination_scopes(edges, each))], caption) for each, caption in [(proposal, f"The proposed order costs {cost}"), (tuple(order), f"A best order costs {least}")]]) }}

  Of the 24 orders, {{ spelled(len(cheapest)) }} {{ plural(len(cheapest), "costs", "cost") }} {{ least }}, and none costs less.
  Every order gives the same $P({{ query }})$. In a large network the best one is hard to find, so
  programs usually pick, at each step, the variable whose product is smallest.
