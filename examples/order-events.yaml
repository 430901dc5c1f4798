# Sends each new order once, as a track event in the Segment spec. RudderStack takes the same.
#
#   WAREHOUSE_URL=postgres://... WRITE_KEY=... backhaul run orders -f order-events.yaml

sources:
  warehouse:
    type: postgres
    url: "${WAREHOUSE_URL}"

destinations:
  segment:
    type: http
    base_url: https://api.segment.io
    auth: {type: basic, username: "${WRITE_KEY}"}

connections:
  orders:
    source: warehouse
    table: sales.orders
    primary_key: id
    destination: segment
    mode: insert
    # With an index on this column, most runs read only the recent orders.
    cursor: {column: loaded_at, lookback: 1h}
    mapping:
      userId: customer_id
      timestamp: paid_at
      order_id: id
      revenue: total
      currency: currency
    target: {format: track, event: Order Completed, batch_size: 500}
