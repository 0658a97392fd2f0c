/** What reading a job file must know of Salesforce and HubSpot. */
@NullMarked
package dev.retcon.config.crm;

import org.jspecify.annotations.NullMarked;
