/** What someone needs to write a definition: the keys it takes, and a look at their warehouse. */
package io.backhaul.setup;
