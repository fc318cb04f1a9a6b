#pragma once

#include "app/secrets/detector/Text.h"

/// Passwords that the command or statement around them gives away.
namespace mcpdesk::secrets::detector {

/// After a known program's short option, as in `sshpass -p`. `letter` is the option's.
Range passwordAfterOption(Text text, size_t letter);
/// In `ConvertTo-SecureString "password" -AsPlainText`. `letter` is the first of that option.
Range passwordBeforeOption(Text text, size_t letter);
/// In `htpasswd -b file user password` and `echo user:password | chpasswd`.
Range passwordOfProgram(Text text, Range program);
/// In SQL's `IDENTIFIED BY 'password'`. `quote` opens it.
Range passwordAfterBy(Text text, size_t quote);
/// In Terraform's `variable "name" { default = "value" }`.
Range defaultOfVariable(Text text, Range name);

} // namespace mcpdesk::secrets::detector
