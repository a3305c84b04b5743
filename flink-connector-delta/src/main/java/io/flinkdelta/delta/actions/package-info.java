/** The actions of the Delta log, as the protocol defines them. */
package io.flinkdelta.delta.actions;
