package io.backhaul.plugins.crm;

/**
 * A mapped field such as {@code Account.Ext__c}, which links a record to another.
 *
 * @param relation as {@link Schema#parents} spells it
 * @param object the parent's
 * @param field the parent's field by which it is found
 */
public record Parent(String relation, Schema object, Field field) {
  public String name() {
    return relation + "." + field.name();
  }
}
