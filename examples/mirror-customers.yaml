# Keeps an application's customers the same as a warehouse table: adds, updates and deletes.
#
#   WAREHOUSE_URL=postgres://... APP_TOKEN=... backhaul run customers -f mirror-customers.yaml

sources:
  warehouse:
    type: postgres
    url: "${WAREHOUSE_URL}"

destinations:
  app:
    type: http
    base_url: https://api.example.com/v1
    auth: {type: bearer, token: "${APP_TOKEN}"}
    rate_limit: 50/s

connections:
  customers:
    source: warehouse
    table: analytics.customers
    primary_key: id
    destination: app
    mode: mirror
    mapping:
      email: email
      name: full_name
      subscription.plan: plan
      subscription.mrr: mrr
      managed_by: {value: warehouse}
    target:
      upsert: {method: PUT, path: "/customers/{{ key }}"}
      delete: {method: DELETE, path: "/customers/{{ key }}"}
