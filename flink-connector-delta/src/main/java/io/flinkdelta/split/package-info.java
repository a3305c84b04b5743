/** What is to be read: a query's columns bound to one version, and the splits of that version. */
package io.flinkdelta.split;
