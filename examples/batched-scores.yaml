# Sends a query's changed rows in batches, to an API that lists the failed ones in a 200 answer.
#
#   PGPASSWORD=... SUPPORT_CLIENT_SECRET=... backhaul run account_health -f batched-scores.yaml

sources:
  warehouse:
    type: postgres
    host: db.example.com
    database: analytics
    user: backhaul
    password: "${PGPASSWORD}"
    ssl_mode: verify-full

destinations:
  support:
    type: http
    base_url: https://support.example.com/api
    auth:
      type: oauth2
      token_url: https://support.example.com/oauth/token
      client_id: backhaul
      client_secret: "${SUPPORT_CLIENT_SECRET}"
    concurrency: 4

connections:
  account_health:
    source: warehouse
    query: |
      select a.id, a.plan, count(distinct v.user_id) as active_users
      from accounts a
      left join visits v on v.account_id = a.id and v.day >= current_date - 30
      group by a.id, a.plan
    primary_key: id
    destination: support
    max_rejected: 0.5%
    target:
      batch_size: 500
      upsert:
        path: /accounts/import
        body: {accounts: "{{ rows }}"}
      row_errors: {path: errors, key: id, message: detail}
