/** CRMs on loopback that keep records, written from their vendors' documentation. */
package io.backhaul.fakes;
