sources:
  warehouse:
    type: postgres
    url: "${WAREHOUSE_URL}"

destinations:
  crm:
    type: http
    base_url: "${CRM_URL}"
    auth: {type: bearer, token: "${CRM_TOKEN}"}
  hubspot:
    type: hubspot
    base_url: "${HUBSPOT_URL}"
    auth: {key: "${HUBSPOT_KEY}"}

connections:
  customers:
    source: warehouse
    table: public.customers
    primary_key: id
    destination: crm
    mode: mirror
    schedule: {cron: "0 6 * * *", zone: UTC}
    mapping:
      email: email
      name: name
      company: company
      subscription.plan: plan
      subscription.seats: seats
      subscription.mrr: mrr
      customer_since: signed_up_at
    target:
      upsert: {method: PUT, path: "/contacts/{{ key }}"}
      delete: {method: DELETE, path: "/contacts/{{ key }}"}

  leads:
    source: warehouse
    table: public.leads
    primary_key: id
    destination: crm
    mode: mirror
    target:
      upsert: {method: PUT, path: "/contacts/{{ key }}"}
      delete: {method: DELETE, path: "/contacts/{{ key }}"}

  trials:
    source: warehouse
    table: public.trials
    primary_key: id
    destination: hubspot
    mode: mirror
    target: {object: contacts, match_on: email}
    mapping:
      email: email
      firstname: first_name
      lastname: last_name
      phone: {column: phone, skip_nulls: true}
      score: score
