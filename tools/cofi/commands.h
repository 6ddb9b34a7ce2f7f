/* Each command gets the arguments from its own name on, and returns the exit status. */
#ifndef PROGRAM_COMMANDS_H
#define PROGRAM_COMMANDS_H

int convert_command(int argc, char **argv);
int train_command(int argc, char **argv);
int resume_command(int argc, char **argv);
int update_command(int argc, char **argv);
int eval_command(int argc, char **argv);
int predict_command(int argc, char **argv);
int recommend_command(int argc, char **argv);
int similar_command(int argc, char **argv);
int tune_command(int argc, char **argv);
int split_command(int argc, char **argv);
int cost_command(int argc, char **argv);
int export_command(int argc, char **argv);
int report_command(int argc, char **argv);
int heatmap_command(int argc, char **argv);
int info_command(int argc, char **argv);
int verify_command(int argc, char **argv);
int synth_command(int argc, char **argv);

#endif
