package dev.retcon.mend.rebuild.steps;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.mend.repair.Report;

/** What happens when a rebuild would go on without some of the input: it refuses, or says so if the job file accepts that. */
public record Losses(Job job, Report report) {
    /** @param what as the job would say it at a start */
    public void unread(String what) {
        note(
                "Unread input may be lost: " + what + ".",
                "",
                " You can then send the missing changes again, in any order.");
    }

    /** The remedy and the advice are empty, or start with a space. */
    public void note(String loss, String remedy, String advice) {
        if (!job.acceptInputLoss()) {
            throw new Refusal(
                    loss + remedy + " To go on regardless, set accept_input_loss: true for this rebuild." + advice);
        }
        report.say(loss + " Going on with accept_input_loss.");
    }
}
