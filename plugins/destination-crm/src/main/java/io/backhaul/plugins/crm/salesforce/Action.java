package io.backhaul.plugins.crm.salesforce;

/** What is done to records. In lower case, each is Bulk API's word for it. */
enum Action {
  UPSERT,
  UPDATE,
  DELETE
}
