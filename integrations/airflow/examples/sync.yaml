sources:
  warehouse:
    type: postgres
    url: "${WAREHOUSE_URL}"

destinations:
  app:
    type: http
    base_url: "${APP_URL}"
    auth: {type: bearer, token: "${APP_TOKEN}"}

connections:
  customers:
    source: warehouse
    table: public.customers
    primary_key: id
    destination: app
    target:
      upsert: {method: PUT, path: "/customers/{{ key }}"}
