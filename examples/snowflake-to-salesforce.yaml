# Keeps Salesforce contacts the same as a Snowflake table, each linked to its account. A row that
# leaves deletes its contact only if this connection created it.
#
#   SF_CONSUMER_KEY=... SF_CONSUMER_SECRET=... backhaul run contacts -f snowflake-to-salesforce.yaml

sources:
  warehouse:
    type: snowflake
    account: myorg-myaccount
    user: backhaul
    private_key_file: /etc/backhaul/snowflake.p8
    role: backhaul
    warehouse: backhaul
    database: analytics

destinations:
  salesforce:
    type: salesforce
    url: https://acme.my.salesforce.com
    auth: {client_id: "${SF_CONSUMER_KEY}", client_secret: "${SF_CONSUMER_SECRET}"}

connections:
  contacts:
    source: warehouse
    table: public.customers
    primary_key: id
    destination: salesforce
    mode: mirror
    mapping:
      External_Id__c: id
      LastName: last_name
      Email: email
      Account.External_Id__c: company_id
    target: {object: Contact, match_on: External_Id__c}
