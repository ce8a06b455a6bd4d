#pragma once
float lowest();
