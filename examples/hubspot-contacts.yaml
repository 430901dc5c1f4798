# Adds usage to the HubSpot contacts that already exist, and empties it when a row leaves.
# plan and last_active_at are properties that you create in HubSpot.
#
#   WAREHOUSE_URL=postgres://... HUBSPOT_KEY=... backhaul run usage -f hubspot-contacts.yaml

sources:
  warehouse:
    type: postgres
    url: "${WAREHOUSE_URL}"

destinations:
  hubspot:
    type: hubspot
    auth: {key: "${HUBSPOT_KEY}"}

connections:
  usage:
    source: warehouse
    table: analytics.user_activity
    primary_key: id
    destination: hubspot
    mode: mirror
    # A row with no contact is rejected, and tried again in later runs.
    max_rejected: 5%
    mapping:
      email: email
      plan: plan
      last_active_at: last_seen_at
    target: {object: contacts, match_on: email, create: false, on_remove: clear}
