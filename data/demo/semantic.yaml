version: 1
name: Larkspur Outfitters
currency: USD
hidden: [salesagent_demo_version]

joins:
  - {from: order_lines.order_id, to: orders.order_id}
  - {from: order_lines.product_id, to: products.product_id}
  - {from: orders.customer_id, to: customers.customer_id}
  - {from: orders.rep_id, to: reps.rep_id}
  - {from: customers.region_id, to: regions.region_id}
  - from: [returns.order_id, returns.line_number]
    to: [order_lines.order_id, order_lines.line_number]
    cardinality: one_to_one
  - {from: targets.region_id, to: regions.region_id}
  - {from: stock.product_id, to: products.product_id, cardinality: one_to_one}
  - {from: open_demand.product_id, to: products.product_id}
  - {from: open_demand.customer_id, to: customers.customer_id}

facts:
  order_lines: {date: orders.ordered_on}
  orders: {date: orders.ordered_on}
  returns: {date: returns.returned_on}
  targets: {date: targets.month, grain: month}

filters:
  - description: cancelled orders don't count
    exclude: orders.status = 'Cancelled'

metrics:
  revenue:
    fact: order_lines
    sum: order_lines.amount
    unit: money
    description: sum of order line amounts, after discounts and before returns
  units:
    fact: order_lines
    sum: order_lines.quantity
    description: units ordered, before returns
  orders:
    fact: orders
    count_distinct: orders.order_id
    counts: order
    description: number of orders
  customers:
    fact: orders
    count_distinct: orders.customer_id
    counts: customer
    description: customers with at least one order
  customers_on_file:
    fact: customers
    count_distinct: customers.customer_id
    counts: customer
    description: all customers, whether or not they ordered
  products:
    fact: order_lines
    count_distinct: order_lines.product_id
    counts: product
    description: different products ordered
  products_on_file:
    fact: products
    count_distinct: products.product_id
    counts: product
    description: all products in the catalogue
  average_order_value: {formula: revenue / orders, unit: money}
  average_price: {formula: revenue / units, unit: money}
  discounts:
    fact: order_lines
    sum: order_lines.quantity * order_lines.unit_price - order_lines.amount
    unit: money
    description: value at full price less revenue
  cost:
    fact: order_lines
    sum: order_lines.cost
    unit: money
    description: cost of the goods sold
  profit: {formula: revenue - cost, unit: money}
  margin: {formula: profit / revenue, unit: percent}
  refunds:
    fact: returns
    sum: returns.refund
    unit: money
    description: money refunded, by the day of the return
  returns:
    fact: returns
    count: "*"
    description: order lines returned, by the day of the return
  returned_units:
    fact: returns
    sum: returns.quantity
    synonyms: [units returned]
  return_rate: {formula: returned_units / units, unit: percent}
  target:
    fact: targets
    sum: targets.amount
    unit: money
    description: monthly revenue targets, set for each region
  stock:
    fact: stock
    sum: stock.units_on_hand
    description: units on hand today
    synonyms: [available units, units available]
  open_demand:
    fact: open_demand
    sum: open_demand.units
    description: units requested and not yet ordered
    synonyms: [demand, requested units, units requested]

dimensions:
  region: {sql: regions.name}
  country: {sql: customers.country}
  customer: {sql: customers.name, key: customers.customer_id}
  segment: {sql: customers.segment, synonyms: [customer segment, customer type]}
  rep: {sql: reps.name, key: reps.rep_id}
  product: {sql: products.name, key: products.product_id}
  sku: {sql: products.sku}
  category: {sql: products.category}
  channel: {sql: orders.channel}
  status: {sql: orders.status, synonyms: [order status]}
  order: {sql: orders.order_id}
  return_reason: {sql: returns.reason, synonyms: [reason]}
